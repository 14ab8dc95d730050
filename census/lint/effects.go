package lint

import (
	"fmt"
	"slices"
	"strings"

	"mcpcensus/extract"
)

// The rules in this file rest on a tool's effect, which is judged from words. They give an error only where the
// words leave little doubt.

var doings = map[extract.Effect]string{
	extract.EffectRead:    "only read",
	extract.EffectWrite:   "write",
	extract.EffectDelete:  "delete",
	extract.EffectSend:    "send something",
	extract.EffectExecute: "execute something",
}

func mutates(tool extract.Tool) bool {
	return tool.Effect != extract.EffectRead && doings[tool.Effect] != ""
}

func nameShowsEffect(tool extract.Tool) bool {
	return strings.HasPrefix(tool.EffectReason, "name says")
}

func seems(tool extract.Tool) string {
	return fmt.Sprintf("%s seems to %s (%s)", tool.Name, doings[tool.Effect], tool.EffectReason)
}

// plainVerbs nearly always mean a change. Others often do not: a tool may generate a diagram, build a query,
// search by email or return an upload address.
var plainVerbs = strings.Fields(`create add insert update upsert edit modify write overwrite put set append rename move replace
	assign enable disable approve reject cancel reset revert restart reboot stop merge push fork send publish submit pay`)

func nameSays(tool extract.Tool, verbs ...string) bool {
	return slices.ContainsFunc(verbs, func(verb string) bool { return tool.EffectReason == `name says "`+verb+`"` })
}

// certainty is an error for a registered tool whose name plainly says that it changes something.
func certainty(tool extract.Tool) Level {
	if !tool.Assumed && (nameSays(tool, plainVerbs...) || tool.Effect == extract.EffectDelete && nameShowsEffect(tool)) {
		return Error
	}
	return Warning
}

// readLevel is a mere note where a tool passes for a read only because nothing says otherwise, since the fix
// would let clients run it unasked.
func readLevel(tool extract.Tool) Level {
	if nameShowsEffect(tool) || strings.HasPrefix(tool.EffectReason, "description says") || tool.Advertised[extract.ReadOnly] == extract.True {
		return Warning
	}
	return Note
}

// silent reports that a hint is not sent, and that no other rule has a better account of why.
func silent(tool extract.Tool, hint extract.Hint) bool {
	return tool.Advertised[hint] == extract.Unset && tool.Declared[hint] == extract.Unset && !misspells(tool, hint)
}

func misspells(tool extract.Tool, hint extract.Hint) bool {
	return slices.ContainsFunc(tool.Misspelt, func(key extract.MisspeltKey) bool { return key.Hint == hint })
}

// authored reports that a hint is sent with this value, and not because the SDK filled it in.
func authored(tool extract.Tool, hint extract.Hint, value extract.Value) bool {
	return tool.Advertised[hint] == value && !injected(tool, hint)
}

func injected(tool extract.Tool, hint extract.Hint) bool {
	return tool.Provenance[hint].Origin == extract.OriginSDKDefault
}

// suggested returns the hints that fit the tool's effect. Only a tool that adds is safe to call non-destructive,
// and a wrong true costs a prompt where a wrong false costs data.
func suggested(tool extract.Tool) extract.Hints {
	if tool.Effect == extract.EffectRead {
		return extract.Hints{extract.ReadOnly: extract.True}
	}
	hints := extract.Hints{extract.ReadOnly: extract.False, extract.Destructive: extract.True}
	if nameSays(tool, "create", "add") {
		hints[extract.Destructive] = extract.False
	}
	return hints
}

func (c *checker) unhinted(tool extract.Tool) {
	if !mutates(tool) || !silent(tool, extract.Destructive) {
		return
	}
	finding := Finding{Key: Key{Rule: unhintedMutation}, Fix: hintExample(tool, suggested(tool))}
	switch {
	case silent(tool, extract.ReadOnly):
		finding.Level, finding.Message = certainty(tool), seems(tool)+", but sends neither readOnlyHint nor destructiveHint"
	case tool.Effect == extract.EffectDelete && tool.Advertised[extract.ReadOnly] == extract.False:
		finding.Level, finding.Message = Warning, seems(tool)+", but sends no destructiveHint"
	default:
		return
	}
	c.report(tool, finding)
}

func (c *checker) gatedRead(tool extract.Tool) {
	if tool.Effect != extract.EffectRead || !silent(tool, extract.ReadOnly) || tool.Declared[extract.Destructive] == extract.False ||
		tool.Advertised[extract.Destructive] == extract.False {
		return
	}
	c.report(tool, Finding{
		Key: Key{Rule: gatedRead}, Level: readLevel(tool),
		Message: seems(tool) + ", but sends no readOnlyHint", Fix: hintExample(tool, suggested(tool)),
	})
}

func (c *checker) contradictions(tool extract.Tool) {
	contradict := func(hint extract.Hint, level Level, claim string, fix extract.Hints) {
		c.report(tool, Finding{
			Key: Key{Rule: contradictoryHint, Subject: fmt.Sprintf("%s=%s", hint, tool.Advertised[hint])}, Level: level, Fix: hintExample(tool, fix),
			Message: fmt.Sprintf("%s, but sends %s %s%s", claim, hint, tool.Advertised[hint], c.writtenAt(tool, hint)),
		})
	}
	readOnly := tool.Advertised[extract.ReadOnly] == extract.True
	switch {
	case readOnly && mutates(tool) && !nameShowsEffect(tool) && tool.Effect != extract.EffectDelete:
		// Against the author's own word, a verb in a description is usually the one that misleads.
		contradict(extract.ReadOnly, Note, seems(tool), suggested(tool))
	case readOnly && mutates(tool):
		contradict(extract.ReadOnly, certainty(tool), seems(tool), suggested(tool))
	case readOnly && authored(tool, extract.Destructive, extract.True):
		contradict(extract.Destructive, Warning, tool.Name+" is read-only", harmless)
	case tool.Effect == extract.EffectDelete && authored(tool, extract.Destructive, extract.False):
		contradict(extract.Destructive, certainty(tool), seems(tool), suggested(tool))
	case tool.Effect == extract.EffectRead && nameShowsEffect(tool) && authored(tool, extract.Destructive, extract.True):
		contradict(extract.Destructive, Warning, seems(tool), harmless)
	case tool.Effect == extract.EffectRead && nameShowsEffect(tool) && authored(tool, extract.ReadOnly, extract.False):
		contradict(extract.ReadOnly, Note, seems(tool), harmless)
	}
}

var harmless = extract.Hints{extract.ReadOnly: extract.True, extract.Destructive: extract.False}

func (c *checker) sdkDefaults(tool extract.Tool) {
	mislabels := func(hint extract.Hint, claim string) {
		c.report(tool, Finding{
			Key: Key{Rule: misleadingDefault, Subject: string(hint)}, Level: readLevel(tool), Fix: hintExample(tool, harmless),
			Message: fmt.Sprintf("%s, but the SDK fills in %s %s", claim, hint, tool.Advertised[hint]),
		})
	}
	destructiveByDefault := injected(tool, extract.Destructive) && tool.Advertised[extract.Destructive] == extract.True
	switch {
	case tool.Effect == extract.EffectRead && injected(tool, extract.ReadOnly) && tool.Advertised[extract.ReadOnly] == extract.False:
		mislabels(extract.ReadOnly, seems(tool))
	case destructiveByDefault && tool.Advertised[extract.ReadOnly] == extract.True:
		mislabels(extract.Destructive, tool.Name+" is read-only")
	case destructiveByDefault && tool.Effect == extract.EffectRead && tool.Declared[extract.ReadOnly] == extract.Unset:
		mislabels(extract.Destructive, seems(tool))
	}
}
