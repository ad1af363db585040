<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.zarrjet</groupId>
    <artifactId>zarrjet-bom</artifactId>
    <version>0.2.0</version>
    <relativePath>zarrjet-bom</relativePath>
  </parent>

  <artifactId>zarrjet-parent</artifactId>
  <packaging>pom</packaging>

  <name>Zarrjet</name>
  <description>A Zarr engine for Java: library and command line.</description>

  <modules>
    <module>zarrjet-bom</module>
    <module>zarrjet-core</module>
    <module>zarrjet-s3</module>
    <module>zarrjet-gcs</module>
    <module>zarrjet-azure</module>
    <module>zarrjet-hdf5</module>
    <module>zarrjet-parquet</module>
    <module>zarrjet-icechunk</module>
    <module>zarrjet-openpmd</module>
    <module>zarrjet-tiff</module>
    <module>zarrjet-serve</module>
    <module>zarrjet-cli</module>
    <module>zarrjet-imglib2</module>
    <module>zarrjet-spark</module>
    <module>examples</module>
    <module>bench/jmh</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- The launcher builds in a folder of its own, so that it and a running ./build leave each other alone. -->
    <build.folder>target</build.folder>
    <!-- Each tag's profile replaces its own property, so that several can be on at once. -->
    <excluded.peers>peers</excluded.peers>
    <excluded.s3>s3</excluded.s3>
    <excluded.azure>azure</excluded.azure>
    <excluded.browser>browser</excluded.browser>
    <peers.folder>${user.home}/.cache/zarrjet-peers</peers.folder>
    <unpublished>false</unpublished>
    <maven.install.skip>${unpublished}</maven.install.skip>
    <maven.deploy.skip>${unpublished}</maven.deploy.skip>
    <maven.source.skip>${unpublished}</maven.source.skip>
    <maven.javadoc.skip>${unpublished}</maven.javadoc.skip>
    <!-- A module that others wait for runs its tests in two JVMs. -->
    <test.forks>1</test.forks>
    <!-- The optimising compiler, level 4, pays only in modules whose tests run for minutes. -->
    <test.compiler.level>1</test.compiler.level>
    <!-- Extra flags for a module's test JVM. -->
    <argLine/>
    <!-- Off: matters of taste, checks that fight low-level code, and those that misread Markdown Javadoc. -->
    <errorprone.flags>-XepDisableWarningsInGeneratedCode
      -Xep:ArrayRecordComponent:OFF -Xep:EnumOrdinal:OFF -Xep:ImmutableEnumChecker:OFF -Xep:OperatorPrecedence:OFF
      -Xep:UnnecessaryParentheses:OFF -Xep:StringSplitter:OFF -Xep:InlineMeSuggester:OFF -Xep:AddressSelection:OFF
      -Xep:AssignmentExpression:OFF -Xep:LabelledBreakTarget:OFF -Xep:MixedMutabilityReturnType:OFF
      -Xep:ByteBufferBackingArray:OFF -Xep:UnnecessaryLambda:OFF -Xep:BadImport:OFF -Xep:AvoidCommonTypeNames:OFF
      -Xep:MissingSummary:OFF -Xep:InvalidParam:OFF -Xep:InvalidInlineTag:OFF -Xep:InvalidBlockTag:OFF
      -Xep:InvalidLink:OFF -Xep:UnescapedEntity:OFF -Xep:EscapedEntity:OFF -Xep:NotJavadoc:OFF
      -Xep:AlmostJavadoc:OFF -Xep:UnrecognisedJavadocTag:OFF -Xep:EmptyBlockTag:OFF
      -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true</errorprone.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
      <dependency>
        <groupId>tools.jackson.core</groupId>
        <artifactId>jackson-core</artifactId>
        <version>3.3.0</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-core</artifactId>
        <version>${project.version}</version>
        <type>test-jar</type>
        <scope>test</scope>
      </dependency>
      <!-- jqwik 1.9 runs on JUnit Platform 1, so Jupiter stays at 5. -->
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${project.basedir}/${build.folder}</directory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <!-- Linking the first dynamic concatenation of each form costs milliseconds at start-up. -->
            <compilerArgument>-XDstringConcat=inline</compilerArgument>
          </configuration>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.4.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <!-- The module leads to what it exports to all. The plugin would add what it exports only to our own. -->
            <sourceFileIncludes>
              <include>module-info.java</include>
            </sourceFileIncludes>
            <!-- A comment need not have @param or @return. .ci/check-javadoc finds the comments that are missing. -->
            <doclint>all,-missing</doclint>
            <failOnWarnings>true</failOnWarnings>
            <quiet>true</quiet>
            <locale>en</locale>
            <bottom>Licensed under Apache-2.0.</bottom>
            <detectJavaApiLink>false</detectJavaApiLink>
            <detectOfflineLinks>false</detectOfflineLinks>
            <additionalJOptions>
              <option>-J-Duser.language=en</option>
              <option>-J-XX:TieredStopAtLevel=1</option>
              <option>-J-XX:+UseSerialGC</option>
            </additionalJOptions>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.6</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
            <excludedGroups>${excluded.peers},${excluded.s3},${excluded.azure},${excluded.browser}</excludedGroups>
            <forkCount>${test.forks}</forkCount>
            <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -XX:-UsePerfData
              -XX:TieredStopAtLevel=${test.compiler.level} ${argLine}</argLine>
            <environmentVariables>
              <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
              <NO_GCE_CHECK>true</NO_GCE_CHECK>
              <ZARRJET_PEERS>${peers.folder}</ZARRJET_PEERS>
            </environmentVariables>
            <systemPropertyVariables>
              <jqwik.database>${project.build.directory}/jqwik-database-${surefire.forkNumber}</jqwik.database>
              <jqwik.reporting.onlyfailures>true</jqwik.reporting.onlyfailures>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
                <include>scripts/*.java</include>
                <include>.ci/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.53.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} -Xep:NullAway:ERROR</arg>
                    <arg>-Xlint:exports</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>release</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <!-- A jar that is no module records the permissions of its files, which depend on the builder's umask. -->
          <plugin>
            <groupId>io.github.zlika</groupId>
            <artifactId>reproducible-build-maven-plugin</artifactId>
            <version>0.17</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>strip-jar</goal>
                </goals>
                <configuration>
                  <fixZipExternalFileAttributes>true</fixZipExternalFileAttributes>
                  <includes>
                    <include>.*-(sources|javadoc)\.jar</include>
                    <include>zarrjet-spark-[0-9.]+jar</include>
                  </includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>peers-folder</id>
      <activation>
        <property>
          <name>env.ZARRJET_PEERS</name>
        </property>
      </activation>
      <properties>
        <peers.folder>${env.ZARRJET_PEERS}</peers.folder>
      </properties>
    </profile>
    <profile>
      <id>peers</id>
      <properties>
        <excluded.peers>unused</excluded.peers>
      </properties>
    </profile>
    <profile>
      <id>s3</id>
      <properties>
        <excluded.s3>unused</excluded.s3>
      </properties>
    </profile>
    <profile>
      <id>azure</id>
      <properties>
        <excluded.azure>unused</excluded.azure>
      </properties>
    </profile>
    <profile>
      <id>browser</id>
      <properties>
        <excluded.browser>unused</excluded.browser>
      </properties>
    </profile>
  </profiles>
</project>
