module github.com/whet/whet/router

go 1.23
