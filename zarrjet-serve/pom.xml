<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.zarrjet</groupId>
    <artifactId>zarrjet-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>zarrjet-serve</artifactId>
  <name>Zarrjet server</name>
  <description>The HTTP server of "zarrjet serve": a viewer for the browser, and any source as a Zarr.</description>

  <dependencies>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-core</artifactId>
    </dependency>
    <!-- PageFiles names these versions too, and package.json has their types. -->
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>leaflet</artifactId>
      <version>1.9.4</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The JDK reads the limits of its HTTP servers once, so another test's server must not come first. -->
          <reuseForks>false</reuseForks>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
