//go:build !unix

package worker

func peakMemory() int64 { return 0 }
