mkdir "$HOME/another place"
tar -xf "$packages"/*.tar.gz -C "$HOME/another place" --strip-components=1
use "$HOME/another place"
