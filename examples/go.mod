module github.com/whet/whet/examples

go 1.26.0
