#!/usr/bin/env bash
# The pinned hash and snapshots from an unoptimised GCC build, taken from a git URL by FetchContent.
source "$(dirname "$0")/../platforms.sh"

need git
# A repository of the files as they are now, committed or not.
repository=$PWD/build/fetched.git
git init --quiet --bare --initial-branch=main "$repository"
git=(git --git-dir="$repository" --work-tree=. -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false)
"${git[@]}" add --all CMakeLists.txt cmake include src
"${git[@]}" commit --quiet --allow-empty --message "The working tree"

check_platform fetched env -DCMAKE_BUILD_TYPE=Debug -DLISSOM_GIT_URL="file://$repository"
