<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.zarrjet</groupId>
    <artifactId>zarrjet-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>zarrjet-imglib2</artifactId>
  <name>Zarrjet for ImgLib2</name>
  <description>Zarr arrays as ImgLib2 images, and ImgLib2 images as sources to write.</description>

  <dependencies>
    <dependency>
      <groupId>io.zarrjet</groupId>
      <artifactId>zarrjet-core</artifactId>
    </dependency>
    <dependency>
      <groupId>net.imglib2</groupId>
      <artifactId>imglib2</artifactId>
      <version>8.0.0</version>
    </dependency>
  </dependencies>
</project>
