package cmd

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"awr/internal/service"
	"awr/output"
)

// browserConfigMark tells this --config from that of search, which names a file of limits.
const browserConfigMark = "browser-config"

// registerBrowserConfig adds --config to a command that may start a browser with the settings of
// browser-controller.json.
func registerBrowserConfig(flags *pflag.FlagSet) {
	flags.String("config", "", "start the browser with the settings in this `file`, and trust it (default browser-controller.json, not trusted)")
	_ = flags.SetAnnotation("config", browserConfigMark, []string{"true"})
}

func browserConfigPath(command *cobra.Command) (path string, hasFlag bool) {
	flag := command.Flags().Lookup("config")
	if flag == nil || flag.Annotations[browserConfigMark] == nil {
		return "", false
	}
	return flag.Value.String(), true
}

// loadBrowserConfig reads the file that --config names, or else the one in the working folder.
func loadBrowserConfig(command *cobra.Command) (service.Config, error) {
	path, hasFlag := browserConfigPath(command)
	config, err := service.LoadConfig(path)
	if !hasFlag && errors.Is(err, service.ErrNotNamed) {
		err = output.Usage.Errorf("%v", err).WithHint("To trust the file, first start the browser with 'awr tab open URL --config browser-controller.json'.")
	}
	return config, err
}
