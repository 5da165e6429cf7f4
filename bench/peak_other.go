//go:build !unix

package main

import "os"

// peakMemory is 0, because this system does not tell it.
func peakMemory(*os.ProcessState) float64 { return 0 }
