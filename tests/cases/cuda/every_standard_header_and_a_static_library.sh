#!/usr/bin/env bash
# Each header of C, POSIX and C++ that the machine has, the tree has.
. "${0%/*}/../../support/case.sh"

need_cuda

# include_lines COMPILER LANGUAGE HEADER...
include_lines() {
    local header
    for header in "${@:3}"; do
        printf '#if __has_include(<%s>)\nwant <%s>\n#endif\n' "$header" "$header"
    done | "$1" -x "$2" -E -P - | sed -n 's/^want/#include/p'
}
include_lines gcc c {aio,arpa/inet,assert,complex,cpio,ctype,dirent,dlfcn,errno,fcntl,fenv,float,fmtmsg,fnmatch,ftw}.h \
    {glob,grp,iconv,inttypes,iso646,langinfo,libgen,limits,locale,math,monetary,mqueue,ndbm,net/if,netdb,netinet/in}.h \
    {netinet/tcp,nl_types,poll,pthread,pwd,regex,sched,search,semaphore,setjmp,signal,spawn}.h \
    std{align,arg,atomic,bool,def,int,io,lib,noreturn}.h {string,strings,stropts,syslog,tar,termios,tgmath,threads,time}.h \
    sys/{ipc,mman,msg,resource,select,sem,shm,socket,stat,statvfs,time,times,types,uio,un,utsname,wait}.h \
    {uchar,ulimit,unistd,utime,utmpx,wchar,wctype,wordexp}.h >all.c
include_lines g++ c++ algorithm any array atomic bitset charconv chrono codecvt complex condition_variable deque \
    exception execution filesystem forward_list fstream functional future initializer_list iomanip ios iosfwd iostream \
    istream iterator limits list locale map memory memory_resource mutex new numeric optional ostream queue random ratio \
    regex scoped_allocator set shared_mutex sstream stack stdexcept streambuf string string_view strstream system_error \
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector \
    c{assert,complex,ctype,errno,fenv,float,inttypes,iso646,limits,locale,math,setjmp,signal} \
    cstd{align,arg,bool,def,int,io,lib} c{string,tgmath,time,uchar,wchar,wctype} >all.cc
wc -l <all.c | at_least 80
wc -l <all.cc | at_least 85
echo 'int seven(void) { return (int)sqrt(49.0); }' >>all.c
echo 'extern "C" int seven(); int main() { std::cout << seven(); }' >>all.cc

gpuroot run "$(shared_tree cuda)" -- sh -e <<'END'
gcc -std=gnu17 -c all.c
ar rc liball.a all.o
ranlib liball.a
nm liball.a >symbols
g++ -w -std=c++17 all.cc liball.a -o all
strip all
./all >answer
echo 'int main() {}' | /usr/bin/gcc -static -flto -xc - -o static
./static
END
has 'T seven' <symbols
is 7 <answer
