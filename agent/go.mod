module github.com/whet/whet/agent

go 1.21
