<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.zarrjet</groupId>
    <artifactId>zarrjet-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>zarrjet-azure</artifactId>
  <name>Zarrjet for Azure Blob Storage</name>
  <description>Opens az:// URLs.</description>

  <dependencies>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-core</artifactId>
    </dependency>
    <!-- Finds credentials and renews tokens, over the JDK's client in place of Netty. -->
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-identity</artifactId>
      <version>1.18.7</version>
      <exclusions>
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>azure-core-http-netty</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-core-http-jdk-httpclient</artifactId>
      <version>1.1.7</version>
    </dependency>
    <!-- Signs requests with an account's key. It comes last, so that the newer azure-core of those above is chosen. -->
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-storage-common</artifactId>
      <version>12.34.0</version>
      <exclusions>
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>azure-core-http-netty</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
