package main

import (
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"mcpcensus/crawl"
)

// sourceFlags adds the flags that say where repositories come from.
func sourceFlags(cmd *cobra.Command) *crawl.Options {
	options := &crawl.Options{Token: os.Getenv("GITHUB_TOKEN"), CacheSize: 10 << 30}
	options.OnWait = func(reason string, until time.Time) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Waiting %s for the %s.\n", time.Until(until).Round(time.Second), reason)
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Mirror, "mirror", "", "read local git directories instead of GitHub: a `template` such as 'DIR/{owner}/{repo}.git'")
	flags.StringVar(&options.GitHubURL, "github-url", "", "the `URL` of another GitHub instance")
	flags.StringVar(&options.CacheDir, "cache", "", "the cache `folder` (default: mcpcensus in the user's cache folder)")
	flags.Var((*byteSize)(&options.CacheSize), "cache-size", "the most that cached archives may take")
	return options
}

type byteSize int64

func (b byteSize) String() string { return humanize.IBytes(uint64(b)) }
func (byteSize) Type() string     { return "size" }

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || int64(size) <= 0 {
		return fmt.Errorf("%q is not a size such as 500MB or 20GiB", text)
	}
	*b = byteSize(size)
	return nil
}
