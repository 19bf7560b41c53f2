<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pgtrial</groupId>
    <artifactId>pgtrial</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>pgtrial-end-to-end</artifactId>
  <description>End-to-end tests of the packaged programs, and the test of the module boundaries</description>

  <dependencies>
    <dependency>
      <groupId>io.pgtrial</groupId>
      <artifactId>pgtrial-service</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pgtrial</groupId>
      <artifactId>pgtrial-agent</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pgtrial</groupId>
      <artifactId>pgtrial-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pgtrial</groupId>
      <artifactId>pgtrial-postgres</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pgtrial</groupId>
      <artifactId>pgtrial-service</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-postgresql</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
          <classesDirectory>${project.build.testOutputDirectory}</classesDirectory>
          <systemPropertyVariables>
            <checkout>${maven.multiModuleProjectDirectory}</checkout>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
