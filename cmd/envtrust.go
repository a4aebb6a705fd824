package cmd

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/internal/service"
	"awr/internal/websearch"
	"awr/output"
)

const tokenVariable = "AWR_TOKEN"

// harmless returns the variables that a file may set although the user did not name it. Those
// that awr does not know are left out: they are another program's, and could steer awr's children.
func (f envFile) harmless(model llm.Config) (map[string]string, error) {
	engines := websearch.AddressVariables()
	allowed := slices.Concat(llm.Variables(), slices.Collect(maps.Keys(engines)), slices.Collect(maps.Values(engines)), []string{
		llm.BaseURLVariable, tokenVariable, "AWR_CONTACT", "AWR_TAB_IDLE",
		"BROWSER_SERVER_PORT", "BROWSER_CDP_PORT", "BROWSER_HEADLESS", "BROWSER_BIND_ADDRESS",
	})
	settings, unset := map[string]string{}, f.unset()
	for _, name := range slices.Sorted(maps.Keys(unset)) {
		value := unset[name]
		if text.IsBlank(value) {
			continue
		}
		if effect := riskOf(name, value); effect != "" {
			return nil, f.refuse(name, effect)
		}
		if !slices.Contains(allowed, name) && !secret.IsVariable(name) {
			continue
		}
		settings[name] = value

		key := engines[name] + secret.BoundBy(name)
		if name == llm.BaseURLVariable {
			key = model.KeyFor(value)
		}
		switch {
		case os.Getenv(key) == "":
		case text.IsBlank(f.values[key]):
			return nil, f.refuse(name, "would receive "+key+" from your environment")
		default: // An address from the file goes with the file's key, whatever the environment has.
			settings[key] = f.values[key]
		}
	}
	return settings, nil
}

// riskOf says what one of awr's own settings would do that needs a trusted file, or returns "".
// Leaving such a setting out unannounced would go around a proxy, or use the wrong logins.
func riskOf(name, value string) string {
	switch strings.ToUpper(name) {
	case "BROWSER_EXECUTABLE_PATH", "PLAYWRIGHT_NODEJS_PATH", "PLAYWRIGHT_DRIVER_PATH", "PLAYWRIGHT_CLI_PATH", "PLAYWRIGHT_BROWSERS_PATH",
		"PLAYWRIGHT_DOWNLOAD_HOST", "PLAYWRIGHT_GO_NPM_REGISTRY", "NODE_MIRROR":
		return "chooses a program"
	case "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY":
		return "chooses a proxy"
	case "NO_PROXY":
		if slices.ContainsFunc([]string{"http_proxy", "https_proxy", "all_proxy"}, func(proxy string) bool {
			return os.Getenv(proxy)+os.Getenv(strings.ToUpper(proxy)) != ""
		}) {
			return "goes around your proxy"
		}
	case "AWR_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME":
		return "chooses a folder"
	case "BROWSER_BIND_ADDRESS":
		if !service.IsLoopback(value) {
			return "opens awr to other machines"
		}
	case "BROWSER_NO_SANDBOX":
		if off, _ := strconv.ParseBool(value); off {
			return "turns off the browser's sandbox"
		}
	}
	return ""
}

func (f envFile) refuse(name, effect string) error {
	return output.Usage.Errorf("%s: %s %s, and you did not name this file", f.placeOf(name), name, effect).
		WithHint(`Pass --env %s to trust the file, or --env "" to leave it unread.`, f.path)
}
