package main

import (
	"runtime"
	"runtime/debug"
)

// firstGCPercent puts off the first collection until the heap holds 96 MB, which most scans never reach.
const firstGCPercent = 2400

func init() {
	// The cleanup runs after that collection, and restores the usual pace.
	runtime.AddCleanup(new([64]byte), func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(firstGCPercent))
}
