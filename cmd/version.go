package cmd

import "runtime/debug"

// version is set by 'make dist' and 'make install'.
var version string

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return versionOf(info)
	}
	return "dev"
}

// versionOf prefers the module's version, which is a tag or else ends with the commit. Go
// leaves that out of some builds that still record their commit, as in a workspace.
func versionOf(info *debug.BuildInfo) string {
	if v := info.Main.Version; v != "" && v != "(devel)" {
		return v
	}
	var commit, suffix string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value[:min(len(setting.Value), 12)]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			suffix = "+dirty"
		}
	}
	if commit == "" {
		return "dev"
	}
	return commit + suffix
}
