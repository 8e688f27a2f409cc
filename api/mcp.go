package api

import (
	"context"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"errlore/api/tools"
	"errlore/api/wire"
)

// mcpRoutes serves MCP without sessions: each request carries its own token, and any server can answer it.
func (s *service) mcpRoutes(router *gin.Engine) {
	server := tools.NewServer(s.options.Version, askAsCaller)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: MaxBody, PropagateRequestCancellation: true,
		DisableLocalhostProtection: true, // The server checks Host itself, and knows a proxy's name.
	})
	router.POST(mcpPath, s.checkOrigin, s.readers, gin.WrapH(handler))
}

func askAsCaller(ctx context.Context, question func(wire.Finder) error) error {
	if err := question(callerOf(ctx).Local); err != nil {
		return wire.LoggedProblem("an MCP call", err)
	}
	return nil
}
