<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd"
         child.project.url.inherit.append.path="false">
  <modelVersion>4.0.0</modelVersion>

  <!-- It is the parent of the root, so that a project that imports it gets our modules' versions and no others. -->
  <groupId>io.zarrjet</groupId>
  <artifactId>zarrjet-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Zarrjet bill of materials</name>
  <description>The versions of Zarrjet's modules.</description>
  <url>${zarrjet.url}</url>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>${zarrjet.developer}</name>
      <url>${zarrjet.url}</url>
    </developer>
  </developers>

  <scm child.scm.connection.inherit.append.path="false" child.scm.developerConnection.inherit.append.path="false"
       child.scm.url.inherit.append.path="false">
    <connection>scm:git:${zarrjet.git}</connection>
    <developerConnection>scm:git:${zarrjet.git}</developerConnection>
    <url>${zarrjet.url}</url>
  </scm>

  <properties>
    <!-- Maven Central asks for these. The project has no public home yet: fill them in here before publishing. -->
    <zarrjet.url/>
    <zarrjet.git/>
    <zarrjet.developer>The Zarrjet project</zarrjet.developer>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-gcs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-azure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-hdf5</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-parquet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-icechunk</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-openpmd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-tiff</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-serve</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-imglib2</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.zarrjet</groupId>
        <artifactId>zarrjet-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- The plugins that run in every module, this one too. The root pins the rest. -->
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-site-plugin</artifactId>
          <version>3.22.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <!-- This module is deployed first, so its check stops a build before anything is uploaded. -->
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.6.3</version>
        <inherited>false</inherited>
        <executions>
          <execution>
            <id>public-address</id>
            <phase>deploy</phase>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <!-- The properties as this file has them: a -D flag would not reach the published pom. -->
              <rules>
                <requireProperty>
                  <property>project.originalModel.properties</property>
                  <regex>.*zarrjet\.url=https?://.*</regex>
                  <regexMessage>Before publishing, set zarrjet.url in zarrjet-bom/pom.xml to the project's home page.</regexMessage>
                </requireProperty>
                <requireProperty>
                  <property>project.originalModel.properties</property>
                  <regex>.*zarrjet\.git=\w.*</regex>
                  <regexMessage>Before publishing, set zarrjet.git in zarrjet-bom/pom.xml to the URL to clone from.</regexMessage>
                </requireProperty>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-deploy-plugin</artifactId>
        <inherited>false</inherited>
        <executions>
          <!-- The default execution would run before the check. -->
          <execution>
            <id>default-deploy</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>checked-deploy</id>
            <phase>deploy</phase>
            <goals>
              <goal>deploy</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
