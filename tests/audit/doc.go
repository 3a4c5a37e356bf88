// Package audit has only tests: they hold the source to the project's own rules.
package audit
