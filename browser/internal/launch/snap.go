package launch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// snapFolder returns the folder that awr shares with a program that is a snap, or else "". A snap
// has a /tmp of its own, and may not open the hidden folders of the user's home.
func snapFolder(program string) string {
	if target, _ := filepath.EvalSymlinks(program); filepath.Base(target) == "snap" || strings.HasPrefix(program, "/snap/bin/") {
		return chromiumSnapFolder()
	}
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	// Ubuntu's chromium-browser is a short script that runs the snap.
	if start, _ := io.ReadAll(io.LimitReader(file, 8<<10)); bytes.Contains(start, []byte("/snap/bin/chromium")) {
		return chromiumSnapFolder()
	}
	return ""
}

func chromiumSnapFolder() string {
	home, _ := os.UserHomeDir() // No snap runs without one.
	return filepath.Join(home, "snap", "chromium", "common", "awr")
}

// snapProfile is where a snap keeps the data of the profile in dir.
func snapProfile(dir string) string {
	whole, _ := filepath.Abs(dir)
	sum := sha256.Sum256([]byte(whole))
	return filepath.Join(chromiumSnapFolder(), fmt.Sprintf("profile-%x", sum[:8]))
}
