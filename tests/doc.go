// Package tests checks the library from outside, through its public API, a
// subject to a file. Package audit, below it, checks the source and the docs.
package tests
