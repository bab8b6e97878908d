#include "base/os_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

bool vb_windows_fail(void) {
    static const struct {
        DWORD error;
        int number;
    } causes[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_CANT_RESOLVE_FILENAME, ENOENT},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_SHARING_VIOLATION, EACCES},
        {ERROR_LOCK_VIOLATION, EACCES},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_INVALID_NAME, EINVAL},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_BAD_EXE_FORMAT, ENOEXEC},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    };
    DWORD error = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < VB_COUNT(causes); i++)
        if (causes[i].error == error)
            errno = causes[i].number;
    return false;
}

HANDLE vb_windows_open(const char *path, DWORD access, DWORD disposition) {
    HANDLE self = GetCurrentProcess(), file = INVALID_HANDLE_VALUE;
    // Windows has no path for standard input, so vkbench accepts the one that other systems use.
    if (!strcmp(path, "/dev/stdin")) {
        if (!DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &file, 0, FALSE,
                             DUPLICATE_SAME_ACCESS))
            file = INVALID_HANDLE_VALUE;
    } else {
        // The flag lets a folder be opened, to ask what it is.
        file = CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                           disposition, access ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_BACKUP_SEMANTICS, NULL);
    }
    if (file == INVALID_HANDLE_VALUE)
        vb_windows_fail();
    return file;
}

bool vb_os_stat(const char *path, struct vb_node *node) {
    *node = (struct vb_node){VB_PATH_STREAM};
    // Opening a named pipe would use it up.
    if (!_strnicmp(path, "\\\\.\\pipe\\", 9))
        return true;
    HANDLE file = vb_windows_open(path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION facts;
    bool on_disk = GetFileType(file) == FILE_TYPE_DISK;
    bool ok = !on_disk || GetFileInformationByHandle(file, &facts) || vb_windows_fail();
    CloseHandle(file);
    if (!on_disk || !ok)
        return ok;
    node->size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    node->device = facts.dwVolumeSerialNumber;
    node->number = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow;
    node->kind = node->size ? VB_PATH_FILE : VB_PATH_EMPTY_FILE;
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        node->kind = VB_PATH_FOLDER;
    return true;
}

bool vb_os_is_link(const char *path) {
    DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

bool vb_os_resolve(const char *path, char target[VB_PATH_SIZE]) {
    // A path that is not a link keeps its spelling, so that messages show what the user typed.
    if (!vb_os_is_link(path))
        return false;
    HANDLE file = vb_windows_open(path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    DWORD length = GetFinalPathNameByHandleA(file, target, VB_PATH_SIZE, 0);
    CloseHandle(file);
    return length && length < VB_PATH_SIZE;
}

// fopen would keep others from replacing the file, and the oldest C library lacks its "x".
FILE *vb_os_open(const char *path, const char *mode) {
    bool writes = mode[0] == 'w';
    HANDLE handle = vb_windows_open(path, writes ? GENERIC_WRITE : GENERIC_READ,
                                    strchr(mode, 'x') ? CREATE_NEW : OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)handle, _O_NOINHERIT | (writes ? _O_WRONLY : _O_RDONLY));
    if (descriptor < 0) {
        CloseHandle(handle);
        return NULL;
    }
    FILE *file = _fdopen(descriptor, writes ? "wb" : "rb");
    if (!file)
        _close(descriptor);
    return file;
}

void vb_os_copy_permissions(const char *from, const char *to) {
    DWORD size = 0;
    GetFileSecurityA(from, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    PSECURITY_DESCRIPTOR descriptor = size ? malloc(size) : NULL;
    if (descriptor && GetFileSecurityA(from, DACL_SECURITY_INFORMATION, descriptor, size, &size))
        SetFileSecurityA(to, DACL_SECURITY_INFORMATION, descriptor);
    free(descriptor);
}

// Windows cannot make a file without a name.
bool vb_os_write_unnamed(const char *path, const char *replaced, const void *bytes, size_t size) {
    (void)path, (void)replaced, (void)bytes, (void)size;
    return false;
}

bool vb_os_sync(FILE *file) {
    HANDLE handle = vb_windows_handle(_get_osfhandle(_fileno(file)));
    return GetFileType(handle) != FILE_TYPE_DISK || FlushFileBuffers(handle) || vb_windows_fail();
}

// The only way to find out is to open the stream, which would use up a named pipe.
bool vb_os_can_write(const char *stream) {
    (void)stream;
    return true;
}

bool vb_os_move(const char *from, const char *to, bool replace) {
    // A reader, such as a virus scanner, holds up a move for as long as it has either file open.
    DWORD flags = MOVEFILE_WRITE_THROUGH | (replace ? MOVEFILE_REPLACE_EXISTING : 0);
    for (int tries = 1; !MoveFileExA(from, to, flags); tries++) {
        vb_windows_fail();
        if (errno != EACCES || tries == 50)
            return false;
        Sleep(20);
    }
    return true;
}

bool vb_os_remove(const char *path) {
    return DeleteFileA(path) || RemoveDirectoryA(path) || vb_windows_fail();
}

// A private folder is made under the user's temporary folder, whose rights it inherits.
bool vb_os_make_folder(const char *path, bool is_private) {
    (void)is_private;
    return CreateDirectoryA(path, NULL) || vb_windows_fail();
}

// This uses the wide functions, because a name in UTF-8 can outgrow the field of the narrow ones.
bool vb_os_list(const char *folder, bool with_hidden, struct vb_text *names) {
    char narrow[VB_PATH_SIZE + 2];
    wchar_t pattern[VB_PATH_SIZE + 2];
    VB_FORMAT(narrow, "%s%s*", folder, *vb_path_name(folder) ? "\\" : "");
    if (!MultiByteToWideChar(CP_ACP, 0, narrow, -1, pattern, VB_COUNT(pattern)))
        return vb_windows_fail();
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND || vb_windows_fail();
    do {
        char name[3 * MAX_PATH];
        if (!WideCharToMultiByte(CP_ACP, 0, found.cFileName, -1, name, sizeof name, NULL, NULL))
            continue;
        bool is_hidden = name[0] == '.' || found.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN;
        if (!is_hidden || (with_hidden && strcmp(name, ".") && strcmp(name, "..")))
            vb_text_append(names, name, strlen(name) + 1);
    } while (FindNextFileW(search, &found));
    bool ok = GetLastError() == ERROR_NO_MORE_FILES || vb_windows_fail();
    FindClose(search);
    return ok;
}

void vb_os_temporary_folder(char path[VB_PATH_SIZE]) {
    path[0] = '\0';
    GetTempPathA(VB_PATH_SIZE - 64, path);
    // glslang joins paths with a slash, and its messages are searched for this path.
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
}

// A batch file never counts, because its arguments would pass through a shell.
bool vb_os_find_program(char path[VB_PATH_SIZE]) {
    size_t length = strlen(path);
    if (!vb_path_has_extension(path, ".exe"))
        vb_format(path + length, VB_PATH_SIZE - length, ".exe");
    struct vb_node node;
    return vb_os_stat(path, &node) && node.kind == VB_PATH_FILE;
}

bool vb_folder_settings(struct vb_text *path) {
    const char *base = getenv("APPDATA");
    if (!base || !base[0])
        return false;
    vb_text_add(path, "%s\\vkbench", base);
    return true;
}

bool vb_os_lock_open(struct vb_lock *lock, const char *path) {
    HANDLE file = vb_windows_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    lock->handle = (intptr_t)file;
    return file != INVALID_HANDLE_VALUE;
}

bool vb_os_try_lock(struct vb_lock lock) {
    return LockFile(vb_windows_handle(lock.handle), 0, 0, 1, 0) || GetLastError() != ERROR_LOCK_VIOLATION;
}

void vb_file_unlock(struct vb_lock lock) {
    // Closing alone would release it only after a while.
    UnlockFile(vb_windows_handle(lock.handle), 0, 0, 1, 0);
    CloseHandle(vb_windows_handle(lock.handle));
}
