<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.zarrjet</groupId>
    <artifactId>zarrjet-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>zarrjet-examples</artifactId>
  <name>Zarrjet examples</name>
  <description>Programs that use the library, and the tests of the examples in the docs and the help.</description>

  <properties>
    <unpublished>true</unpublished>
    <test.compiler.level>4</test.compiler.level>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-imglib2</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jhdf</groupId>
      <artifactId>jhdf</artifactId>
      <version>0.13.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
