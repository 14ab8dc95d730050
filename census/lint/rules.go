package lint

import "slices"

// Rule is one thing that Check looks for.
type Rule struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

const (
	unhintedMutation      = "unhinted-mutation"
	gatedRead             = "gated-read"
	contradictoryHint     = "contradictory-hint"
	droppedHint           = "dropped-hint"
	misspeltHint          = "misspelt-hint"
	misleadingDefault     = "misleading-default"
	suspiciousDescription = "suspicious-description"
	unresolved            = "unresolved"
	requiredHint          = "required-hint"
	requiredTitle         = "required-title"
	longName              = "long-name"
	mixedTool             = "mixed-tool"
)

var rules = []Rule{
	{unhintedMutation, "A tool that changes something does not say so", "A lenient client runs a tool without asking unless a hint says that it is destructive."},
	{gatedRead, "A tool that only reads does not say so", "A strict client applies the defaults, takes the tool for destructive and asks before every call."},
	{contradictoryHint, "A hint contradicts what the tool does", "Clients skip their confirmation on the word of a hint, so a wrong one is worse than none."},
	{droppedHint, "A declared hint never reaches the client", "The source reads as annotated, but tools/list is not."},
	{misspeltHint, "A key looks like a hint but is not one", "Clients read only the exact names, so the hint has no effect."},
	{misleadingDefault, "An SDK default mislabels a tool", "The SDK fills in hints that the author left out, and clients cannot tell them from the author's."},
	{suspiciousDescription, "A description addresses the model", "A description goes into the model's context, where orders and requests for secrets may be obeyed. This is a lead for review."},
	{unresolved, "Tools or hints could not be worked out", "What was not resolved was not checked, so a quiet result would mislead."},
	{requiredHint, "A hint that the profile requires is missing", "The profile wants this hint stated, whatever its default."},
	{requiredTitle, "A tool has no title", "The directory shows a title to users, and requires one."},
	{longName, "A tool's name is too long", "Clients and directories may refuse a name past their limit."},
	{mixedTool, "One tool both reads and writes", "One set of hints cannot describe both, so the directory wants them in separate tools."},
}

// RulesOf returns the rules that the findings break.
func RulesOf(findings []Finding) []Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool {
		return !slices.ContainsFunc(findings, func(finding Finding) bool { return finding.Rule == rule.ID })
	})
}
