package main

import (
	"fmt"
	"runtime/debug"

	"mcpcensus/extract"
)

// commit can be set with -ldflags "-X main.commit=…" where Go cannot ask git.
var commit string

func version() string {
	return fmt.Sprintf("commit %s, extractor %s", buildCommit(), extract.Version)
}

func buildCommit() string {
	if commit != "" {
		return commit
	}
	revision, suffix := "unknown", ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				revision = setting.Value
			case setting.Key == "vcs.modified" && setting.Value == "true":
				suffix = " (modified)"
			}
		}
	}
	return revision + suffix
}
