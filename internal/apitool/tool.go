// Package apitool is the one contract for a tool that calls an API, with the collections that
// store tools, their search and their caller. Package importers makes them.
package apitool

// Schema is a JSON Schema (2020-12). A "$ref" in it is "#/$defs/NAME", of its source's Defs.
type Schema = map[string]any

// Source is one API description or recording, with the tools that were made of it.
type Source struct {
	// ID says what was imported, so that importing it again updates its tools. It holds no secret.
	ID string `json:"id"`
	// Kind is "openapi", "swagger", "postman", "graphql", "har", "capture", "manual" or "mcp".
	Kind  string `json:"kind"`
	Title string `json:"title,omitempty"`
	// MCP is the server of an MCP source.
	MCP   *MCPServer        `json:"mcp,omitempty"`
	Tools []*Tool           `json:"tools"`
	Defs  map[string]Schema `json:"defs,omitempty"`
	// Warnings say what an import skipped or guessed.
	Warnings []string `json:"-"`
}

// MCPServer is reached by a command or at a URL.
type MCPServer struct {
	Command []string `json:"command,omitempty"`
	// Dir is where the command runs.
	Dir string `json:"dir,omitempty"`
	URL string `json:"url,omitempty"`
}

// Tool is one operation.
type Tool struct {
	// Name is unique in its collection: the operationId, where there is one.
	Name        string   `json:"name"`
	Summary     string   `json:"summary,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Deprecated  bool     `json:"deprecated,omitempty"`
	// Writes is set unless a call is known to only read.
	Writes bool `json:"writes"`
	// Input is the object of a call's arguments, and Output the reply, if that is known.
	Input  Schema `json:"input"`
	Output Schema `json:"output,omitempty"`
	// Links say which replies were seen to supply arguments.
	Links []Link `json:"links,omitempty"`

	// HTTP says how to call the tool. Without it, MCPName is its name on its source's server.
	HTTP    *HTTP  `json:"http,omitempty"`
	MCPName string `json:"mcpName,omitempty"`

	// Source and Collection are set once the tool is in a collection.
	Source     *Source     `json:"-"`
	Collection *Collection `json:"-"`
}

// Link says that a field of another tool's reply is an argument of this one.
type Link struct {
	Argument string `json:"argument"`
	Tool     string `json:"tool"`
	// Field is a path, as "items[].id".
	Field string `json:"field"`
}

// HTTP turns a tool's arguments into a request.
type HTTP struct {
	// Method is in capitals. BaseURL is absolute, or empty if the description names no server.
	Method  string `json:"method"`
	BaseURL string `json:"baseUrl"`
	// Path has a {name} for each path parameter.
	Path       string      `json:"path"`
	Parameters []Parameter `json:"parameters,omitempty"`
	Body       *Body       `json:"body,omitempty"`
	// GraphQL, if it is set, makes variables of all arguments that are not Parameters.
	GraphQL *GraphQL `json:"graphql,omitempty"`
	// Auth is how the API takes a credential, if it says. If it has several ways, Security lists
	// them, each with all the credentials that it needs.
	Auth     *Auth    `json:"auth,omitempty"`
	Security [][]Auth `json:"security,omitempty"`
	// Accept is the media type to ask for, if the description names one.
	Accept string `json:"accept,omitempty"`
	// Defaults are sent for the arguments, and the fields within them, that a call leaves out.
	Defaults map[string]any `json:"defaults,omitempty"`
}

// Parameter is an argument that goes outside the body.
type Parameter struct {
	// Argument is its key in the tool's Input: its Name, unless another has that too.
	Argument string `json:"argument"`
	Name     string `json:"name"`
	// In is "path", "query", "header" or "cookie".
	In string `json:"in"`
	// MayBeEmpty and HasSlashes let a path's value be other than one segment.
	MayBeEmpty bool `json:"mayBeEmpty,omitempty"`
	HasSlashes bool `json:"hasSlashes,omitempty"`
	Encoding
}

// Encoding is how a list or an object is written, in OpenAPI 3's terms.
type Encoding struct {
	// Style is one of OpenAPI's, "tabDelimited" or "json". Empty is the default for the place.
	Style string `json:"style,omitempty"`
	// Explode, if it is nil, is the default for the style.
	Explode       *bool `json:"explode,omitempty"`
	AllowReserved bool  `json:"allowReserved,omitempty"`
	// ContentType is that of a part of a multipart body.
	ContentType string `json:"contentType,omitempty"`
}

// The media types of bodies that have fields.
const (
	MediaJSON      = "application/json"
	MediaForm      = "application/x-www-form-urlencoded"
	MediaMultipart = "multipart/form-data"
)

// Body is the request's body.
type Body struct {
	ContentType string `json:"contentType"`
	// Argument is the key of the tool's Input that holds the whole body. If it is empty, the body
	// is the object of all arguments that are not Parameters.
	Argument string `json:"argument,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Fields has the encodings of a form's fields. One whose schema has the format "binary" is a file.
	Fields map[string]Encoding `json:"fields,omitempty"`
	// Template is XML with a {{name}} for each of its arguments. It is sent unless Argument is given.
	Template string `json:"template,omitempty"`
}

// GraphQL is an operation to send.
type GraphQL struct {
	Document      string `json:"document"`
	OperationName string `json:"operationName,omitempty"`
}

// Auth is the place of a credential in a request.
type Auth struct {
	// Kind is "bearer", "basic", "apiKey", "cookie" for a browser's login, or "none" if the request must have no credential.
	Kind string `json:"kind"`
	// In and Name place an API key, as in [Parameter].
	In   string `json:"in,omitempty"`
	Name string `json:"name,omitempty"`
	// Prefix goes before a key, as "Token ".
	Prefix string `json:"prefix,omitempty"`
	// Scheme is its name in the description.
	Scheme string `json:"scheme,omitempty"`
	// TokenURL gives a bearer token with Scopes for OAuth 2's client credentials.
	TokenURL string `json:"tokenUrl,omitempty"`
	Scopes   string `json:"scopes,omitempty"`
}

// Credential says where the secret for an origin is found. It never holds one.
type Credential struct {
	// Secret is the NAME of AWR_SECRET_NAME.
	Secret string `json:"secret,omitempty"`
	// KeychainService and KeychainAccount name a keychain entry.
	KeychainService string `json:"keychainService,omitempty"`
	KeychainAccount string `json:"keychainAccount,omitempty"`
	// Session names a saved login. Its cookies are sent, or with StorageKey the bearer token
	// under that localStorage key.
	Session    string `json:"session,omitempty"`
	StorageKey string `json:"storageKey,omitempty"`
	// Auth, if it is set, overrides the tools' own. Scheme instead names the one of theirs that it is for.
	Auth   *Auth  `json:"auth,omitempty"`
	Scheme string `json:"scheme,omitempty"`
	// With a ClientID, the secret is an OAuth 2 client's, and gets a token from TokenURL. Scopes
	// take the place of a tool's own.
	ClientID string `json:"clientId,omitempty"`
	TokenURL string `json:"tokenUrl,omitempty"`
	Scopes   string `json:"scopes,omitempty"`
}
