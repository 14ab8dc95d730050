package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

type pythonSource struct{ *builder }

func newPython(b *builder) func(syntax.Node) *ir.Node { return pythonSource{b}.statement }

func (p pythonSource) statement(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "expression_statement", "else_clause", "finally_clause":
		return p.node(n.Last())
	case "block", "ERROR":
		return p.inline(n, p.statements(n.Children())...)
	case "assignment":
		if !n.Field("right").Exists() {
			return nil
		}
		return p.bind(n, p.field(n, "left"), p.field(n, "right"))
	case "augmented_assignment":
		return flagged(p.assignment(n, n.Field("operator").Text(), p.field(n, "left"), p.field(n, "right")), ir.Local)
	case "global_statement", "nonlocal_statement":
		return flagged(p.build(n, ir.Declare, "", p.group(n, ir.Array, 0, p.nodes(n.Children())...)), ir.Global)
	case "function_definition", "class_definition", "decorated_definition":
		name, value := p.definition(n)
		return p.bind(n, p.name(n, name), value)
	case "import_statement":
		return p.importStatement(n)
	case "import_from_statement":
		return p.importFrom(n)
	case "if_statement":
		return p.ifStatement(n, n.Fields("alternative"))
	case "match_statement":
		return p.matchStatement(n)
	case "for_statement":
		return flagged(p.build(n, ir.Loop, "", p.field(n, "left"), p.field(n, "right"), p.field(n, "body")), ir.Local)
	case "while_statement":
		return p.build(n, ir.While, "", p.field(n, "condition"), nil, p.field(n, "body"))
	case "try_statement":
		attempt := p.build(n, ir.Try, "", p.field(n, "body"), p.node(n.First("except_clause").Last()))
		return p.inline(n, attempt, p.node(n.First("else_clause")), p.node(n.First("finally_clause")))
	case "with_statement":
		return p.inline(n, append(p.nodes(n.First("with_clause").Children()), p.field(n, "body"))...)
	case "with_item":
		return p.field(n, "value")
	case "as_pattern":
		return p.bind(n, p.node(n.Field("alias").First()), p.node(n.First()))
	case "return_statement":
		return p.build(n, ir.Return, "", p.node(n.First()))
	case "raise_statement":
		return p.at(n, ir.Throw)
	case "break_statement":
		return p.at(n, ir.Break)
	case "continue_statement":
		return p.at(n, ir.Continue)
	case "delete_statement":
		return p.build(n, ir.Unary, "delete", p.node(n.First()))
	case "pass_statement", "future_import_statement", "assert_statement":
		return nil
	}
	return p.expression(n)
}

func (p pythonSource) bind(n syntax.Node, target, value *ir.Node) *ir.Node {
	return flagged(p.build(n, ir.Assign, "", target, value), ir.Local)
}

func (p pythonSource) ifStatement(n syntax.Node, rest []syntax.Node) *ir.Node {
	if n.Kind() == "else_clause" {
		return p.node(n)
	}
	var otherwise *ir.Node
	if len(rest) > 0 {
		otherwise = p.ifStatement(rest[0], rest[1:])
	}
	switch test := n.Field("condition").Text(); {
	case strings.HasSuffix(test, "TYPE_CHECKING"):
		return otherwise
	case strings.HasPrefix(test, "__name__ =="):
		// A script's main block runs after every import, like a callback.
		body := n.Field("consequence")
		main := p.function(n, &ir.Func{Name: "__main__", Flags: ir.Arrow}, func() *ir.Node { return p.node(body) })
		return p.bind(n, p.name(n, "__main__"), main)
	}
	return p.build(n, ir.If, "", p.field(n, "condition"), p.field(n, "consequence"), otherwise)
}

func (p pythonSource) matchStatement(n syntax.Node) *ir.Node {
	var arms []arm
	for _, clause := range n.Field("body").Children() {
		next := arm{body: p.field(clause, "consequence")}
		patterns := []syntax.Node{clause.First("case_pattern").First()}
		if patterns[0].Kind() == "union_pattern" {
			patterns = patterns[0].Children()
		}
		for _, pattern := range patterns {
			if pattern.Exists() {
				next.tests = append(next.tests, p.matches(pattern, p.node(pattern)))
			}
		}
		arms = append(arms, next)
	}
	return p.cases(n, p.field(n, "subject"), ir.Inline, arms)
}

func (p pythonSource) expression(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "identifier":
		return p.leaf(n, ir.Name)
	case "dotted_name":
		return p.path(n, strings.Split(n.Text(), "."))
	case "string":
		return p.text(n)
	case "concatenated_string":
		return p.group(n, ir.Template, 0, p.nodes(n.Children())...)
	case "integer", "float":
		return p.leaf(n, ir.Number)
	case "true", "false":
		return p.build(n, ir.Bool, n.Kind())
	case "none":
		return p.at(n, ir.Null)
	case "parenthesized_expression", "await", "decorator", "type":
		return p.node(n.First())
	case "attribute":
		return p.build(n, ir.Member, n.Field("attribute").Text(), p.field(n, "object"))
	case "subscript":
		return p.subscript(n)
	case "call":
		return p.callOf(n)
	case "keyword_argument":
		return p.build(n, ir.Field, n.Field("name").Text(), p.field(n, "value"))
	case "list_splat", "list_splat_pattern":
		return p.build(n, ir.Spread, "", p.node(n.First()))
	case "dictionary_splat":
		return flagged(p.build(n, ir.Spread, "", p.node(n.First())), ir.Keywords)
	case "pair":
		if key := p.field(n, "key"); key != nil && key.Kind == ir.String {
			return p.build(n, ir.Field, key.Text, p.field(n, "value"))
		}
		return p.build(n, ir.Field, "", p.field(n, "value"), p.field(n, "key"))
	case "dictionary":
		return p.group(n, ir.Record, ir.Map, p.nodes(n.Children())...)
	case "list", "list_pattern":
		return p.group(n, ir.Array, 0, p.nodes(n.Children())...)
	case "tuple", "expression_list", "pattern_list", "tuple_pattern":
		return p.group(n, ir.Array, ir.Tuple, p.nodes(n.Children())...)
	case "set":
		return p.group(n, ir.Array, ir.Set, p.nodes(n.Children())...)
	case "list_comprehension", "generator_expression", "set_comprehension", "dictionary_comprehension":
		return p.comprehension(n)
	case "lambda":
		return p.function(n, &ir.Func{Flags: ir.Arrow, Params: p.params(n)}, func() *ir.Node { return p.result(n.Field("body")) })
	case "conditional_expression":
		return p.build(n, ir.If, "", p.node(n.After("if")), p.node(n.First()), p.node(n.After("else")))
	case "binary_operator", "boolean_operator":
		return p.binary(n)
	case "comparison_operator":
		return p.comparison(n)
	case "not_operator":
		return p.not(n, p.field(n, "argument"))
	case "unary_operator":
		return p.build(n, ir.Unary, n.Field("operator").Text(), p.field(n, "argument"))
	case "named_expression":
		return p.bind(n, p.field(n, "name"), p.field(n, "value"))
	case "yield":
		return flagged(p.build(n, ir.Yield, "", p.node(n.First())), flagIf(n.Has("from"), ir.Each))
	}
	return p.at(n, ir.Opaque)
}

func (p pythonSource) text(n syntax.Node) *ir.Node {
	if !n.Has("interpolation") {
		return p.quoted(n)
	}
	margin := [2]int{len(n.First("string_start").Text()), len(n.First("string_end").Text())}
	return p.interpolated(n, margin, func(hole syntax.Node) *ir.Node { return p.node(hole.First()) }, "interpolation")
}

func (p pythonSource) subscript(n syntax.Node) *ir.Node {
	index := n.Field("subscript")
	if index.Kind() != "slice" {
		return p.build(n, ir.Index, "", p.field(n, "value"), p.node(index))
	}
	var from *ir.Node
	if !strings.HasPrefix(index.Text(), ":") {
		from = p.node(index.First())
	}
	return p.build(n, ir.Slice, "", p.field(n, "value"), from, p.node(index.After(":")))
}

func (p pythonSource) callOf(n syntax.Node) *ir.Node {
	args := n.Field("arguments")
	switch {
	case n.Field("function").Text() == "super":
		return p.at(n, ir.Super)
	case args.Kind() == "generator_expression":
		return p.call(n, p.field(n, "function"), p.node(args))
	}
	return p.call(n, p.field(n, "function"), p.nodes(args.Children())...)
}

func (p pythonSource) comparison(n syntax.Node) *ir.Node {
	if len(n.Children()) != 2 {
		return p.at(n, ir.Opaque)
	}
	left, right := p.node(n.First()), p.node(n.Last())
	switch operator := n.Field("operators").Kind(); operator {
	case "is":
		return p.operation(n, "==", left, right)
	case "is not":
		return p.operation(n, "!=", left, right)
	case "not in":
		return p.not(n, p.operation(n, "in", left, right))
	default:
		return p.operation(n, operator, left, right)
	}
}

func (p pythonSource) comprehension(n syntax.Node) *ir.Node {
	element := n.Field("body")
	body := p.build(n, ir.Yield, "", p.node(element))
	if element.Kind() == "pair" {
		body.A = p.group(element, ir.Array, ir.Tuple, p.field(element, "key"), p.field(element, "value"))
	}
	clauses := n.Children("for_in_clause", "if_clause")
	for i := len(clauses) - 1; i >= 0; i-- {
		if clause := clauses[i]; clause.Kind() == "if_clause" {
			body = p.build(n, ir.If, "", p.node(clause.First()), body)
		} else {
			body = p.build(n, ir.Loop, "", p.field(clause, "left"), p.field(clause, "right"), body)
		}
	}
	flags := flagIf(element.Kind() == "pair", ir.Map) | flagIf(n.Kind() == "set_comprehension", ir.Set)
	return flagged(p.build(n, ir.Collect, "", body), flags)
}
