// Package source ties a binary's frames to source: it finds the file of a frame, and
// the declaration that holds a line.
//
// A [File] is one parsed file. [Code] is the user's files in a tree of the workspace.
// A [Finder] needs no workspace, and also looks in GOROOT and the module cache. The
// two match frames to the user's files in the same way.
//
// A profile may come from anywhere, so the paths in it are only hints: a Finder reads
// nothing but source files below the folders that it was given. The source may also
// have changed since, and [File.Drift] says what can be seen of that.
package source
