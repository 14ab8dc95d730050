package main

// headroom is never touched, so it takes no memory. The collector counts it as live, and so runs less often
// while the heap is small, where it would otherwise cost a tenth of a scan.
var headroom []byte //nolint:unused // being there is its use

func init() { headroom = make([]byte, 48<<20) }
