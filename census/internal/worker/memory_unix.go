//go:build unix

package worker

import (
	"runtime"
	"syscall"
)

func peakMemory() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if runtime.GOOS == "darwin" {
		return int64(usage.Maxrss) //nolint:unconvert // It has 32 bits on some systems.
	}
	return int64(usage.Maxrss) << 10 //nolint:unconvert // As above.
}
