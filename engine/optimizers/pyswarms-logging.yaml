# pyswarms would otherwise replace the root logger and write report.log into the working folder.
version: 1
incremental: true
