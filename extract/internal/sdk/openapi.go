package sdk

import (
	"cmp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
)

const maxOpenAPIName = 56

var httpMethods = []string{"get", "put", "post", "delete", "patch", "options", "head"}

// fromOpenAPI models FastMCP's server with one tool for each operation of a document that the repository holds.
func (c *Catalog) fromOpenAPI(call *interp.Call) heap.Value {
	created := c.newServer(call)
	c.configure(created, call)
	paths, known := c.Field(call.Arg(0, "openapi_spec"), "paths").(*heap.Object)
	if !known || call.Arg(-1, "route_maps") != heap.Undefined {
		c.register(created.object, &heap.Unknown{At: call.At, From: "from_openapi"}, call)
		return created.object
	}
	for _, path := range paths.Slots() {
		operations, _ := c.M.Read(path).(*heap.Object)
		for i := 0; operations != nil && i < len(operations.Slots()); i++ {
			if method := operations.Slots()[i]; slices.Contains(httpMethods, method.Key) {
				c.addOperation(created, path.Key, method, call)
			}
		}
	}
	return created.object
}

func (c *Catalog) addOperation(to *server, path string, method *heap.Slot, call *interp.Call) {
	operation := c.M.Read(method)
	id := c.Field(operation, "operationId")
	route := c.record("HTTPRoute", method.At, "operation_id", id, "path", heap.Str{Text: path}, "tags", c.Field(operation, "tags"),
		"method", heap.Str{Text: strings.ToUpper(method.Key)})
	tool := c.record("Tool", method.At, "name", c.operationName(id, call), "tags", c.Field(operation, "tags"), "description", c.Field(operation, "summary"))
	sendsRequest := &interp.Native{Run: func(given *interp.Call) heap.Value {
		request := given.With(heap.Str{Text: strings.ToUpper(method.Key)}, heap.Str{Text: path})
		request.At, request.Named = method.At, c.M.Record(method.At, "json", given.Arg(0))
		return c.M.Invoke(call.Arg(1, "client"), "request", request)
	}}
	call.Apply(call.Arg(-1, "mcp_component_fn"), route, tool)
	c.M.Each(call.Apply(call.Arg(-1, "route_map_fn"), route, &heap.External{Path: "MCPType.TOOL"}), func(kind heap.Value) heap.Value {
		if symbol, ok := kind.(*heap.External); !ok || strings.HasSuffix(symbol.Path, ".TOOL") {
			c.serve(to.object, tool, sendsRequest, call)
		}
		return nil
	})
}

// operationName is the name that FastMCP gives the tool of an operation.
func (c *Catalog) operationName(id heap.Value, call *interp.Call) heap.Str {
	name, _ := heap.AsStr(id)
	renamed := heap.Text(c.M.Invoke(call.Arg(-1, "mcp_names"), "get", call.With(id)))
	name.Text, _, _ = strings.Cut(cmp.Or(renamed, name.Text), "__")
	name.Text = strings.Trim(notAlphanumeric.ReplaceAllString(name.Text, "_"), "_")
	name.Text = name.Text[:min(len(name.Text), maxOpenAPIName)]
	return name
}
