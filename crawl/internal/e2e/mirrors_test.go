package e2e

import (
	"flag"
	"testing"

	"mcpcensus/crawl/internal/fakehub"
)

var realMirror = flag.String("mirror", "", "a template for mirrors of the rule fifty")

func TestGitHubAndRealMirrorsGiveOneDigest(t *testing.T) {
	if *realMirror == "" {
		t.Skip("needs -mirror")
	}
	local := newUser(t, "--mirror="+*realMirror)
	local.expect(local.census("--repin"), 0)
	for _, quota := range []int{60, 1} {
		hub := (&fakehub.Hub{Source: fakehub.Directories(*realMirror), Quota: quota}).Start()
		defer hub.Close()
		remote := newUser(t, "--github-url="+hub.URL)
		remote.expect(remote.census("--repin"), 0)
		if local.digest() != remote.digest() {
			t.Errorf("with a quota of %d the digests differ", quota)
		}
		t.Logf("quota %d: %d API requests, %d of git, %d downloads; %s tools", quota,
			hub.Requests(fakehub.API), hub.Requests(fakehub.Git), hub.Requests(fakehub.Download), remote.query("SELECT count(*) FROM tools"))
	}
}
