package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

type kotlinSource struct{ *builder }

func newKotlin(b *builder) func(syntax.Node) *ir.Node { return kotlinSource{b}.statement }

func (k kotlinSource) statement(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "package_header":
		k.file.Namespace = n.First().Text()
		return nil
	case "import_list", "ERROR":
		return k.inline(n, k.statements(n.Children())...)
	case "import_header":
		return k.qualifiedImport(n, n.First().Text(), n.First("import_alias").First().Text(), n.Has("wildcard_import"))
	case "class_declaration", "object_declaration":
		return k.declare(n, n.First("type_identifier").Text(), k.classOf(n))
	case "function_declaration":
		return k.declare(n, n.First("simple_identifier").Text(), k.functionOf(n))
	case "property_declaration":
		return k.build(n, ir.Declare, "", k.node(n.First("variable_declaration", "multi_variable_declaration")), k.initialValue(n))
	case "variable_declaration":
		return k.node(n.First())
	case "multi_variable_declaration":
		return k.group(n, ir.Array, ir.Tuple, k.nodes(n.Children())...)
	case "statements", "control_structure_body":
		return k.block(n)
	case "assignment":
		return k.assignment(n, operatorOf(n), k.node(n.First()), k.operand(n, 1))
	case "if_expression":
		return k.build(n, ir.If, "", k.node(n.First()), k.node(n.First("control_structure_body")), k.node(n.After("else")))
	case "when_expression":
		return k.when(n)
	case "for_statement":
		return k.build(n, ir.Loop, "", k.node(n.First()), k.node(n.After("in")), k.node(n.First("control_structure_body")))
	case "while_statement":
		return k.build(n, ir.While, "", k.node(n.First()), nil, k.node(n.First("control_structure_body")))
	case "try_expression":
		return k.build(n, ir.Try, "", k.node(n.First("statements")))
	case "jump_expression":
		return k.jump(n)
	}
	return k.expression(n)
}

func (k kotlinSource) jump(n syntax.Node) *ir.Node {
	switch text := n.Text(); {
	case strings.HasPrefix(text, "return"):
		if n.Last().Kind() == "label" {
			return k.at(n, ir.Return)
		}
		return k.build(n, ir.Return, "", k.node(n.Last()))
	case strings.HasPrefix(text, "break"):
		return k.at(n, ir.Break)
	case strings.HasPrefix(text, "continue"):
		return k.at(n, ir.Continue)
	}
	return k.at(n, ir.Throw)
}

func (k kotlinSource) when(n syntax.Node) *ir.Node {
	value := k.node(n.First("when_subject").Last())
	if value == nil {
		value = k.build(n, ir.Bool, "true")
	}
	var arms []arm
	for _, entry := range n.Children("when_entry") {
		next := arm{body: k.node(entry.Last())}
		for _, condition := range entry.Children("when_condition") {
			next.tests = append(next.tests, k.matches(condition, k.operand(condition, 0)))
		}
		arms = append(arms, next)
	}
	return k.cases(n, value, 0, arms)
}

// operand returns the first (0) or last (1) operand of n. The grammar makes null a bare token.
func (k kotlinSource) operand(n syntax.Node, which int) *ir.Node {
	var found syntax.Node
	for child := range n.All() {
		if child.Named() || child.Kind() == "null" {
			if found = child; which == 0 {
				break
			}
		}
	}
	return k.node(found)
}

func operatorOf(n syntax.Node) string {
	for child := range n.All() {
		if !child.Named() && child.Kind() != "null" && !strings.HasSuffix(child.Kind(), "comment") {
			return child.Kind()
		}
	}
	return ""
}

func (k kotlinSource) expression(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "simple_identifier", "type_identifier", "interpolated_identifier":
		return k.leaf(n, ir.Name)
	case "string_literal":
		return k.text(n)
	case "character_literal":
		return k.quoted(n)
	case "integer_literal", "real_literal":
		return k.leaf(n, ir.Number)
	case "boolean_literal":
		return k.leaf(n, ir.Bool)
	case "null":
		return k.at(n, ir.Null)
	case "this_expression":
		return k.at(n, ir.This)
	case "super_expression":
		return k.at(n, ir.Super)
	case "parenthesized_expression", "as_expression", "interpolated_expression", "annotated_lambda":
		return k.node(n.First())
	case "postfix_expression":
		if n.Has("!!") {
			return k.node(n.First())
		}
		return k.step(n, k.node(n.First()))
	case "prefix_expression":
		if operator := operatorOf(n); operator != "" {
			return k.build(n, ir.Unary, operator, k.node(n.Last()))
		}
		return k.node(n.Last())
	case "navigation_expression", "indexing_expression", "directly_assignable_expression":
		return k.suffixed(n)
	case "callable_reference":
		return k.path(n, strings.Split(strings.Trim(strings.TrimSuffix(n.Text(), "::class"), ":"), "::"))
	case "call_expression":
		return k.callOf(n)
	case "value_argument":
		if n.Has("=") {
			return k.build(n, ir.Field, n.First().Text(), k.operand(n, 1))
		}
		return k.operand(n, 1)
	case "spread_expression":
		return k.build(n, ir.Spread, "", k.node(n.First()))
	case "collection_literal":
		return k.group(n, ir.Array, 0, k.nodes(n.Children())...)
	case "lambda_literal":
		return k.lambda(n)
	case "object_literal":
		creation := k.at(n, ir.New)
		creation.Class = k.classOf(n).Class
		return creation
	case "infix_expression":
		if name := n.Children()[1].Text(); name != "to" {
			return k.method(n, k.operand(n, 0), name, k.operand(n, 1))
		}
		return k.group(n, ir.Array, ir.Tuple, k.operand(n, 0), k.operand(n, 1))
	case "check_expression":
		test := k.operation(n, strings.TrimPrefix(operatorOf(n), "!"), k.operand(n, 0), k.operand(n, 1))
		if strings.HasPrefix(operatorOf(n), "!") {
			return k.not(n, test)
		}
		return test
	case "user_type":
		return k.typeOf(n)
	case "additive_expression", "equality_expression", "comparison_expression", "conjunction_expression",
		"disjunction_expression", "elvis_expression":
		return k.operation(n, operatorOf(n), k.operand(n, 0), k.operand(n, 1))
	}
	return k.at(n, ir.Opaque)
}

func (k kotlinSource) text(n syntax.Node) *ir.Node {
	if !n.Has("interpolated_identifier") && !n.Has("interpolated_expression") {
		return k.quoted(n)
	}
	template := k.at(n, ir.Template)
	for _, part := range n.Children() {
		if part.Kind() == "string_content" {
			template.List = append(template.List, k.build(n, ir.String, unescape(part.Text())))
		} else {
			template.List = append(template.List, k.node(part))
		}
	}
	return template
}

func (k kotlinSource) suffixed(n syntax.Node) *ir.Node {
	value := k.node(n.First())
	for i, suffix := range n.Children() {
		switch {
		case i == 0 || suffix.Has("class"):
		case suffix.Kind() == "navigation_suffix":
			value = flagged(k.build(n, ir.Member, suffix.First().Text(), value), flagIf(suffix.Has("?."), ir.Optional))
		case suffix.Kind() == "indexing_suffix":
			value = k.build(n, ir.Index, "", value, k.node(suffix.First()))
		}
	}
	return value
}

func (k kotlinSource) callOf(n syntax.Node) *ir.Node {
	suffix := n.Last()
	call := k.call(n, k.node(n.First()), k.nodes(suffix.First("value_arguments").Children())...)
	for _, projection := range suffix.First("type_arguments").Children() {
		call.Types = append(call.Types, k.typeOf(projection.Last()))
	}
	if block := suffix.First("annotated_lambda"); block.Exists() {
		// The grammar reads f(x) { } as a call of the result of f(x).
		if inner := call.A; inner != nil && inner.Kind == ir.Call && !suffix.Has("value_arguments") {
			call.A, call.List, call.Types = inner.A, inner.List, inner.Types
		}
		call.List = append(call.List, k.build(block, ir.Field, ir.TrailingBlock, k.node(block.Last())))
	}
	return call
}

func (k kotlinSource) lambda(n syntax.Node) *ir.Node {
	fn := &ir.Func{Flags: ir.Arrow}
	for _, parameter := range n.First("lambda_parameters").Children() {
		fn.Params = append(fn.Params, ir.Param{Pattern: k.node(parameter)})
	}
	if fn.Params == nil {
		fn.Params = []ir.Param{{Pattern: k.name(n, "it"), Flags: ir.Optional}}
	}
	return k.function(n, fn, func() *ir.Node { return k.build(n, ir.Return, "", k.node(n.First("statements"))) })
}
