package prof

import "github.com/whet/whet/internal/gocode/symbol"

// PackageOf is [symbol.Package].
func PackageOf(function string) string { return symbol.Package(function) }

// ShortName is [symbol.Short].
func ShortName(function string) string { return symbol.Short(function) }
