use "$PWD/deb/usr"
