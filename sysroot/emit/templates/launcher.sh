#!/bin/sh
exec "${0%/*}"/@target@ "$@"
