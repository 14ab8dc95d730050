package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

type cSharp struct{ *builder }

func newCSharp(b *builder) func(syntax.Node) *ir.Node { return cSharp{b}.statement }

// emptyCollection stands in for [], which the grammar cannot read as an expression.
const emptyCollection = "__"

// mendCSharp rewrites, keeping every offset, the collection expressions that are newer than the grammar.
func mendCSharp(text string) string {
	mended := []byte(text)
	for i, char := range mended {
		if char != ']' {
			continue
		}
		before := strings.TrimRight(text[:i], " \t\r\n")
		switch {
		case strings.HasSuffix(before, ",") && len(before) < i:
			mended[len(before)-1] = ' '
		case strings.HasSuffix(text[:i], "["):
			lead := strings.TrimRight(text[:i-1], " \t\r\n")
			if spaced := len(lead) < i-1; strings.HasSuffix(lead, "(") || strings.HasSuffix(lead, "return") ||
				spaced && lead != "" && strings.ContainsRune("=>?:,", rune(lead[len(lead)-1])) {
				copy(mended[i-1:], emptyCollection)
			}
		}
	}
	return string(mended)
}

func (c cSharp) statement(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "using_directive":
		return c.qualifiedImport(n, n.Last().Text(), n.Field("name").Text(), !n.Has("="))
	case "namespace_declaration", "file_scoped_namespace_declaration":
		c.file.Namespace = n.Field("name").Text()
		return c.inline(n, c.statements(append(n.Fields(""), n.Field("body").Children()...))...)
	case "class_declaration", "interface_declaration", "record_declaration", "struct_declaration", "enum_declaration":
		return c.declare(n, n.Field("name").Text(), c.classOf(n))
	case "local_function_statement":
		return c.declare(n, n.Field("name").Text(), c.functionOf(n, ir.Arrow))
	case "block":
		return c.block(n)
	case "ERROR", "preproc_if", "preproc_else", "using_statement":
		return c.inline(n, c.statements(n.Children())...)
	case "global_statement", "expression_statement", "local_declaration_statement", "lock_statement", "arrow_expression_clause":
		return c.node(n.Last())
	case "variable_declaration":
		block := c.inline(n)
		for _, declarator := range n.Children("variable_declarator") {
			block.List = append(block.List, c.build(n, ir.Declare, "", c.node(declarator.First()), c.node(declarator.After("=")), c.typeOf(n.Field("type"))))
		}
		return block
	case "if_statement", "conditional_expression":
		return c.branch(n)
	case "foreach_statement":
		return c.build(n, ir.Loop, "", c.field(n, "left"), c.field(n, "right"), c.field(n, "body"))
	case "for_statement":
		return c.countedLoop(n, c.field(n, "initializer"), c.field(n, "condition"), c.field(n, "update"), c.field(n, "body"))
	case "while_statement":
		return c.build(n, ir.While, "", c.field(n, "condition"), nil, c.field(n, "body"))
	case "try_statement":
		return c.build(n, ir.Try, "", c.field(n, "body"))
	case "switch_statement", "switch_expression":
		return c.switchOf(n)
	case "return_statement":
		return c.build(n, ir.Return, "", c.node(n.First()))
	case "yield_statement":
		if n.Has("break") {
			return c.at(n, ir.Return)
		}
		return c.build(n, ir.Yield, "", c.node(n.First()))
	case "throw_statement", "throw_expression":
		return c.at(n, ir.Throw)
	case "break_statement":
		return c.at(n, ir.Break)
	case "continue_statement":
		return c.at(n, ir.Continue)
	}
	return c.expression(n)
}

func (c cSharp) switchOf(n syntax.Node) *ir.Node {
	var arms []arm
	for _, clause := range append(n.Children("switch_expression_arm"), n.Field("body").Children()...) {
		parts := clause.Children()
		var next arm
		if !clause.Has("default") && len(parts) > 0 {
			next.tests, parts = []*ir.Node{c.pattern(parts[0], c.name(n, subject))}, parts[1:]
		}
		if len(parts) > 0 && parts[0].Kind() == "when_clause" && next.tests != nil {
			next.tests[0], parts = c.operation(clause, "&&", next.tests[0], c.node(parts[0].First())), parts[1:]
		}
		next.body = c.group(clause, ir.Block, 0, c.statements(parts)...)
		arms = append(arms, next)
	}
	return c.cases(n, c.node(n.First()), ir.Breakable, fallThrough(arms))
}

func (c cSharp) pattern(n syntax.Node, value *ir.Node) *ir.Node {
	switch n.Kind() {
	case "discard":
		return c.build(n, ir.Bool, "true")
	case "negated_pattern":
		return c.not(n, c.pattern(n.First(), value))
	case "or_pattern", "and_pattern":
		return c.operation(n, n.Field("operator").Text(), c.pattern(n.First(), value), c.pattern(n.Last(), value))
	case "declaration_pattern":
		return c.typeTest(n, value, c.typeOf(n.Field("type")), n.Field("name"))
	case "constant_pattern":
		return c.compareLeftmost(n, value, c.node(n.First()))
	}
	return c.at(n, ir.Opaque)
}

// compareLeftmost undoes the grammar's reading of "x is null || y" as "x is (null || y)".
func (c cSharp) compareLeftmost(n syntax.Node, value, constant *ir.Node) *ir.Node {
	if constant != nil && (constant.Kind == ir.Logical || constant.Kind == ir.If) {
		constant.A = c.compareLeftmost(n, value, constant.A)
		return constant
	}
	return c.operation(n, "==", value, constant)
}

func (c cSharp) expression(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "identifier", "predefined_type", "implicit_parameter":
		if n.Text() == emptyCollection {
			return c.at(n, ir.Array)
		}
		return c.leaf(n, ir.Name)
	case "generic_name":
		return c.name(n, n.First().Text())
	case "string_literal", "verbatim_string_literal", "raw_string_literal", "character_literal":
		return c.quoted(n)
	case "interpolated_string_expression":
		margin := [2]int{strings.IndexByte(n.Text(), '"') + 1, 1}
		return c.interpolated(n, margin, func(hole syntax.Node) *ir.Node { return c.node(hole.After("interpolation_brace")) }, "interpolation")
	case "integer_literal", "real_literal":
		return c.leaf(n, ir.Number)
	case "boolean_literal":
		return c.leaf(n, ir.Bool)
	case "null_literal":
		return c.at(n, ir.Null)
	case "this":
		return c.at(n, ir.This)
	case "base":
		return c.at(n, ir.Super)
	case "parenthesized_expression", "await_expression", "as_expression":
		return c.node(n.First())
	case "cast_expression":
		return c.field(n, "value")
	case "typeof_expression":
		return c.typeOf(n.Field("type"))
	case "declaration_expression":
		return c.declare(n, n.Field("name").Text(), c.at(n, ir.Opaque))
	case "member_access_expression":
		return c.build(n, ir.Member, c.field(n, "name").LastName(), c.field(n, "expression"))
	case "conditional_access_expression":
		return flagged(c.build(n, ir.Member, c.field(n.Last(), "name").LastName(), c.field(n, "condition")), ir.Optional)
	case "element_access_expression":
		return c.build(n, ir.Index, "", c.field(n, "expression"), c.node(n.Field("subscript").First()))
	case "invocation_expression":
		return c.invocation(n)
	case "argument", "attribute_argument":
		return c.argument(n)
	case "object_creation_expression", "implicit_object_creation_expression":
		creation := c.build(n, ir.New, "", c.typeOf(n.Field("type")), c.initializer(n.First("initializer_expression")))
		creation.List = c.nodes(n.First("argument_list").Children())
		return creation
	case "array_creation_expression", "implicit_array_creation_expression":
		return c.group(n, ir.Array, 0, c.nodes(n.First("initializer_expression").Children())...)
	case "element_binding_expression", "initializer_expression":
		return c.group(n, ir.Array, 0, c.nodes(n.Children())...)
	case "tuple_expression", "tuple_pattern":
		return c.group(n, ir.Array, ir.Tuple, c.nodes(n.Children())...)
	case "range_expression":
		return c.build(n, ir.Spread, "", c.node(n.Last()))
	case "with_expression":
		copied := c.group(n, ir.Record, 0, c.build(n, ir.Spread, "", c.node(n.First())))
		for _, change := range n.Children("with_initializer") {
			copied.List = append(copied.List, c.build(change, ir.Field, change.First().Text(), c.node(change.Last())))
		}
		return copied
	case "lambda_expression":
		return c.functionOf(n, ir.Arrow)
	case "is_pattern_expression":
		return c.pattern(n.Field("pattern"), c.field(n, "expression"))
	case "binary_expression":
		return c.binary(n)
	case "prefix_unary_expression":
		return c.build(n, ir.Unary, n.Text()[:1], c.node(n.First()))
	case "postfix_unary_expression":
		if n.Has("!") {
			return c.node(n.First())
		}
		return c.step(n, c.node(n.First()))
	case "assignment_expression":
		return c.assignment(n, n.Field("operator").Text(), c.field(n, "left"), c.field(n, "right"))
	}
	return c.at(n, ir.Opaque)
}

func (c cSharp) invocation(n syntax.Node) *ir.Node {
	callee := n.Field("function")
	call := c.call(n, c.node(callee), c.nodes(n.Field("arguments").Children())...)
	if callee.Text() == "nameof" && len(call.List) == 1 {
		return c.build(n, ir.String, call.List[0].LastName())
	}
	if callee.Kind() == "member_access_expression" {
		callee = callee.Field("name")
	}
	if callee.Kind() == "generic_name" {
		call.Types = c.typeOf(callee).Types
	}
	return call
}

func (c cSharp) argument(n syntax.Node) *ir.Node {
	value := n.Last()
	switch {
	case n.Text() == "this":
		return c.at(n, ir.This)
	case n.Kind() == "attribute_argument" && value.Kind() == "assignment_expression":
		return c.build(n, ir.Field, value.Field("left").Text(), c.field(value, "right"))
	case n.Has(":") || n.Has("="):
		return c.build(n, ir.Field, n.First().Text(), c.node(value))
	}
	return c.node(value)
}

// initializer lowers { A = 1, [key] = 2 } to fields, and { x, { key, value } } to elements.
func (c cSharp) initializer(n syntax.Node) *ir.Node {
	if !n.Exists() {
		return nil
	}
	record := c.at(n, ir.Record)
	for _, child := range n.Children() {
		part := c.node(child)
		switch {
		case part == nil:
			continue
		case part.Kind == ir.Assign && part.A != nil && len(part.A.List) == 1:
			part = c.build(child, ir.Field, "", part.B, part.A.List[0])
		case part.Kind == ir.Assign:
			part = c.build(child, ir.Field, part.A.LastName(), part.B)
		case child.Kind() == "initializer_expression" && len(part.List) == 2:
			part = c.build(child, ir.Field, "", part.List[1], part.List[0])
		}
		record.List = append(record.List, part)
	}
	return record
}
