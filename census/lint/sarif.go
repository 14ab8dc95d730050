package lint

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

type object = map[string]any

// SARIF returns the findings as a SARIF 2.1.0 log, to be written as JSON. Code scanning services want a file
// for every result, so a finding that has none is put on anchor, unless that is empty too.
func SARIF(findings []Finding, version, anchor string) any {
	descriptors := make([]object, len(rules))
	for i, rule := range rules {
		descriptors[i] = object{
			"id": rule.ID, "shortDescription": sarifText(rule.Title), "fullDescription": sarifText(rule.Reason), "help": sarifText(rule.Reason),
		}
	}
	results := make([]object, len(findings))
	for i, finding := range findings {
		results[i] = sarifResult(finding, anchor)
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": object{"name": "mcpcensus", "version": version, "rules": descriptors}}, "results": results}},
	}
}

func sarifResult(finding Finding, anchor string) object {
	location := object{}
	if finding.Tool != "" {
		location["logicalLocations"] = []object{{"name": finding.Tool, "kind": "function"}}
	}
	if finding.File != "" {
		anchor = finding.File
	}
	if anchor != "" {
		location["physicalLocation"] = object{"artifactLocation": object{"uri": fileURI(anchor)}, "region": object{"startLine": max(1, finding.Line)}}
	}
	return object{
		"ruleId":              finding.Rule,
		"ruleIndex":           slices.IndexFunc(rules, func(rule Rule) bool { return rule.ID == finding.Rule }),
		"level":               finding.Level,
		"message":             sarifText(finding.Message + ". Fix: " + finding.Fix),
		"locations":           []object{location},
		"partialFingerprints": object{"mcpcensus/v1": fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", finding.Key)))},
	}
}

func fileURI(name string) string {
	address := url.URL{Path: name}
	if path.IsAbs(name) {
		address.Scheme = "file"
	}
	return address.String()
}

// In a SARIF message, brackets would make a link of a server's words, and braces a placeholder.
var sarifSyntax = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) object { return object{"text": sarifSyntax.Replace(text)} }
