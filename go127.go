//go:build go1.27

// Cells get the library's behaviour of the release that built the kernel, and
// not that of the older release in go.mod.
//go:debug default=go1.27

package main
