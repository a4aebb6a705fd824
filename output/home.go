package output

import (
	"os"
	"path/filepath"
)

// Home returns the folder of awr's stored data: AWR_HOME, or "awr" in the user's config folder.
func Home() (string, error) {
	if home := os.Getenv("AWR_HOME"); home != "" {
		return filepath.Abs(home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", Failed.Errorf("no folder for stored data: %w", err).WithHint("Set AWR_HOME.")
	}
	return filepath.Join(config, "awr"), nil
}
