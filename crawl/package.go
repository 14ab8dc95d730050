package crawl

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// These admit a registry's names and versions alone. npm and pip would take anything else for a path, a git
// address or an option, and might build it.
var (
	npmName  = regexp.MustCompile(`^((?:@\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w.+-]*))?$`)
	pypiName = regexp.MustCompile(`^([[:alnum:]][\w.-]*)(?:(?:@|==)([[:alnum:]][\w.+!]*))?$`)
)

// DownloadPackage reads a release from "npm" or "pypi", named as NAME or NAME@VERSION. It goes through the user's
// own npm or pip, so their registry settings apply, and runs none of the package's code.
func DownloadPackage(ctx context.Context, registry, name string) (*Package, error) {
	command, err := downloadCommand(registry, name)
	if err != nil {
		return nil, err
	}
	// An empty folder keeps the client from taking a name for a local file, or reading a stranger's .npmrc.
	scratch, err := os.MkdirTemp("", "mcpcensus-package-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	client := exec.CommandContext(ctx, command[0], command[1:]...)
	client.Dir, client.WaitDelay = scratch, time.Second
	if output, err := client.CombinedOutput(); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, downloadError(registry, name, err, output)
	}
	entries, err := os.ReadDir(scratch)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension == ".tgz" || extension == ".whl" {
			return ReadPackage(filepath.Join(scratch, entry.Name()))
		}
	}
	return nil, fmt.Errorf("%s left no package file for %s", command[0], name)
}

func downloadCommand(registry, name string) ([]string, error) {
	if match := npmName.FindStringSubmatch(name); match != nil && registry == "npm" {
		return []string{"npm", "pack", "--ignore-scripts", "--loglevel=error", "--pack-destination=.", match[1] + "@" + cmp.Or(match[2], "latest")}, nil
	}
	if match := pypiName.FindStringSubmatch(name); match != nil && registry == "pypi" {
		pip := "pip"
		if _, err := exec.LookPath(pip); err != nil {
			pip = "pip3"
		}
		requirement := strings.TrimSuffix(match[1]+"=="+match[2], "==")
		return []string{pip, "download", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--no-input", "--quiet", "--dest=.", requirement}, nil
	}
	return nil, fmt.Errorf("%q is not npm:NAME[@VERSION] or pypi:NAME[@VERSION], with one version and no range, path or address", registry+":"+name)
}

func downloadError(registry, name string, err error, output []byte) error {
	err = fmt.Errorf("downloading %s:%s: %w\n%.1500s", registry, name, err, bytes.TrimSpace(output))
	if bytes.Contains(output, []byte("No matching distribution")) {
		return fmt.Errorf("%w\nOnly wheels are fetched, since pip would run a source release. If there is no wheel, download the release by hand and scan the file", err)
	}
	return err
}
