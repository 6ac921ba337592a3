// Package storetest gives tests an empty place for a store: a folder, or under
// the build tag "postgres" a database on the server at $WHET_TEST_POSTGRES.
package storetest
