<?xml version="1.0" encoding="UTF-8"?>
<!-- Fetches japicmp and what it needs, for .ci/check-api. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.zarrjet</groupId>
  <artifactId>zarrjet-japicmp</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.github.siom79.japicmp</groupId>
      <artifactId>japicmp</artifactId>
      <version>0.27.0</version>
    </dependency>
  </dependencies>
</project>
