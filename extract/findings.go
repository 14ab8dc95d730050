package extract

import "mcpcensus/extract/internal/tree"

// addFindings judges what the rest of the scan collected.
func addFindings(_ *tree.Tree, result *Result) {
	for i := range result.Tools {
		result.Tools[i].Effect = EffectUnknown
	}
}
