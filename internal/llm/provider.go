package llm

import (
	"cmp"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"awr/output"
)

// BaseURLVariable holds another address for the provider openai.
const BaseURLVariable = "OPENAI_BASE_URL"

// awsRegion keeps a region, which becomes part of a host name, from choosing another's host.
var awsRegion = regexp.MustCompile(`(?i)^[a-z]+(-[a-z]+)+-\d+$`)

// Config chooses a model. Empty fields come from the environment and the provider's defaults.
type Config struct{ Provider, Model, BaseURL, APIKey string }

type provider struct {
	name, baseURL, keyVariable, model string
	keyless                           bool
}

var providers = []provider{
	{name: "openai", baseURL: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY", model: "gpt-5.4-mini"},
	{name: "anthropic", baseURL: "https://api.anthropic.com/v1", keyVariable: "ANTHROPIC_API_KEY"},
	{name: "gemini", baseURL: "https://generativelanguage.googleapis.com/v1beta/openai", keyVariable: "GEMINI_API_KEY"},
	{name: "bedrock", baseURL: "https://bedrock-runtime.{region}.amazonaws.com/openai/v1", keyVariable: "AWS_BEARER_TOKEN_BEDROCK"},
	{name: "openrouter", baseURL: "https://openrouter.ai/api/v1", keyVariable: "OPENROUTER_API_KEY", model: "openai/gpt-5.4-mini"},
	{name: "vllm", baseURL: "http://localhost:8000/v1", keyVariable: "VLLM_API_KEY", keyless: true},
	{name: "ollama", baseURL: "http://localhost:11434/v1", keyless: true},
	// llama-server answers with the model it has loaded, whatever the name.
	{name: "llama.cpp", baseURL: "http://localhost:8080/v1", keyVariable: "LLAMA_API_KEY", model: "default", keyless: true},
}

// Providers lists the names that [Config.Provider] takes.
func Providers() []string {
	names := make([]string, len(providers))
	for i, p := range providers {
		names[i] = p.name
	}
	return names
}

// Variables lists the environment variables that hold keys and other settings which cannot send
// a key elsewhere. [BaseURLVariable] can.
func Variables() []string {
	names := []string{"AWS_REGION", "AWS_DEFAULT_REGION", "ANTHROPIC_WORKSPACE_ID"}
	for _, p := range providers {
		if p.keyVariable != "" {
			names = append(names, p.keyVariable)
		}
	}
	return names
}

// KeyFor names the variable whose key would go to address, were that the value of
// [BaseURLVariable]. It is "" if the address would not be used, or is the provider's own.
func (c Config) KeyFor(address string) string {
	p, err := findProvider(c.Provider)
	if err != nil || p.name != "openai" || strings.TrimSpace(c.BaseURL) != "" || strings.TrimRight(strings.TrimSpace(address), "/") == p.baseURL {
		return ""
	}
	return p.keyVariable
}

func findProvider(name string) (provider, error) {
	plain := strings.NewReplacer(".", "", "-", "", "_", "", " ", "").Replace
	wanted := cmp.Or(plain(strings.ToLower(name)), "openai")
	i := slices.IndexFunc(providers, func(p provider) bool { return plain(p.name) == wanted })
	if i < 0 {
		return provider{}, output.Usage.Errorf("unknown provider %q", name).
			WithHint("Give %s one of %s. For another OpenAI-compatible service, use %s.", output.Setting("provider"), strings.Join(Providers(), ", "), output.Setting("base-url"))
	}
	return providers[i], nil
}

func setting(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

// endpoint parses the chosen base URL, or else the provider's own.
func (p provider) endpoint(chosen string) (*url.URL, error) {
	address := strings.TrimSpace(chosen)
	if p.name == "openai" {
		address = cmp.Or(address, setting(BaseURLVariable))
	}
	address = cmp.Or(address, p.baseURL)
	if strings.Contains(address, "{region}") {
		region := cmp.Or(setting("AWS_REGION"), setting("AWS_DEFAULT_REGION"))
		if region == "" {
			return nil, output.Usage.Errorf("%s needs a region", p.name).WithHint("Set AWS_REGION«, or give %s».", output.Setting("base-url"))
		}
		if !awsRegion.MatchString(region) {
			return nil, output.Usage.Errorf("AWS_REGION or AWS_DEFAULT_REGION is not the name of a region").WithHint("Write it like us-east-1«, or give %s».", output.Setting("base-url"))
		}
		address = strings.ReplaceAll(address, "{region}", region)
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		// The address is not repeated, as it may hold a key.
		return nil, output.Usage.Errorf("the model's base URL is not an http or https address").
			WithHint("Give %s or OPENAI_BASE_URL a value such as http://localhost:8080/v1.", output.Setting("base-url"))
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions")
	return base, nil
}

// key finds the API key. A server of the user's own choosing may need none.
func (p provider) key(given string, base *url.URL) (string, error) {
	key := cmp.Or(strings.TrimSpace(given), setting(p.keyVariable))
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", output.Usage.Errorf("the API key for %s holds a space or a character that no key has", p.name).
			WithHint("Copy the key into %s again.", cmp.Or(p.keyVariable, "the configuration"))
	}
	hosted := strings.Contains(p.baseURL, "//"+base.Host+"/") || strings.HasPrefix(base.Host, "bedrock-")
	if key == "" && hosted && !p.keyless {
		return "", output.Usage.Errorf("no API key for %s: %s is not set", p.name, p.keyVariable).
			WithHint("Set %s in the environment or in a .env file«, or choose another model with %s or %s».", p.keyVariable, output.Setting("provider"), output.Setting("base-url"))
	}
	return key, nil
}

// reasons reports whether a model is one of OpenAI's that think before they answer.
func reasons(model string) bool {
	return slices.ContainsFunc([]string{"gpt-5", "gpt-6", "o1", "o3", "o4"}, func(family string) bool {
		return strings.HasPrefix(model, family)
	})
}
