// Package abi holds everything that eigenbook knows about the memory layout of
// Go's runtime: how to describe a new named type with methods, how interfaces
// and function values are laid out and called, how to allocate and to reach a
// map's elements without reflection, and how to recognise a goroutine. Every
// use of go:linkname in the project is here.
//
// Package reflect cannot make named types or methods. Making them here is what
// lets fmt, encoding/json, errors.As and sort treat a cell's types exactly as
// they treat compiled ones.
package abi
