# A sandbox's user is not the image's own, and must be able to read what the image has installed in a home folder.
for home in /root /home; do
  [ ! -d "$home" ] || find "$home" ! -type l \( ! -perm -004 -o -perm -100 ! -perm -001 \) -exec chmod o+rX {} +
done
