module github.com/whet/whet/examples/receipts

go 1.26.0
