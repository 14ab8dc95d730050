//go:build !unix

package probe

import (
	"os"
	"os/exec"
)

func inOwnGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) { _ = leader.Kill() }
