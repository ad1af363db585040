@echo off
rem Runs the command line of an unpacked archive on Windows, with the Java 25 in JAVA_HOME or on PATH.
setlocal
set "ZARRJET_JAVA=java"
if defined JAVA_HOME set "ZARRJET_JAVA=%JAVA_HOME%\bin\java"
"%ZARRJET_JAVA%" "@%~dp0lib\jvm.args" %JAVA_OPTS% %ZARRJET_OPTS% -cp "%~dp0lib\*;%~dp0lib\aws\*" io.zarrjet.cli.Main %*
exit /b %ERRORLEVEL%
